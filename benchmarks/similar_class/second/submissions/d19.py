import numpy as np

def sigmoid(a):
    z=1/(1+np.exp(-a))
    return(z)

def sigmoid_backward(grad_z, z):
    grad_a=grad_z*z*(1-z)
    return(grad_a)

def linear(X, W, b):
    out=X.dot(W)+b
    return(out)

def linear_backward(grad_out, X, W):
    grad_X=grad_out.dot(W.transpose())
    grad_W=X.transpose().dot(grad_out)
    grad_b=np.apply_along_axis(sum,0,grad_out) #like colSums
    return(grad_X,grad_W,grad_b)

def softmax(scores):
    f=lambda r: np.exp(r-max(r))/sum(np.exp(r-max(r)))
    return(np.apply_along_axis(f,1,scores))

def softmax_cross_entropy(scores, y):
    n=scores.shape[0]
    c_n=scores.max(axis=1)
    s_y=np.diag(scores[:,y])
    loglik=s_y-c_n-np.log(np.exp(scores-c_n[:,None]).sum(axis=1))
    dummy=np.column_stack([(y==k)*1 for k in range(scores.shape[1])])
    resid=softmax(scores)-dummy
    return(-loglik.mean(),resid/n)

def init_params(n_in, n_hidden, n_out, rng):
    r=np.sqrt(6/(n_in+n_out))
    W1=rng.uniform(-r,r,size=[n_in,n_hidden])
    W2=rng.uniform(-r,r,size=[n_hidden,n_out])
    params={"W1":W1,"b1":np.repeat(0.0,n_hidden),"W2":W2,"b2":np.repeat(0.0,n_out)}
    return(params)

def forward(params, X):
    A=linear(X=X,W=params["W1"],b=params["b1"])
    Z=sigmoid(a=A)
    S=linear(X=Z,W=params["W2"],b=params["b2"])
    return(S,Z)

def predict(params, X):
    fitted=forward(params,X)[0]
    return(np.apply_along_axis(np.argmax,1,fitted))

def backward(params, X, y):
    fit=forward(params,X)
    ce=softmax_cross_entropy(scores=fit[0],y=y)
    lay2=linear_backward(grad_out=ce[1],X=fit[1],W=params["W2"])
    lay1=linear_backward(grad_out=sigmoid_backward(lay2[0],fit[1]),X=X,W=params["W1"])
    return(ce[0],{"W1":lay1[1],"b1":lay1[2],"W2":lay2[1],"b2":lay2[2]})

def sgd_step(params, grads, lr):
    for nm in sorted(params):
        params[nm]=params[nm]-lr*grads[nm]
    return(params)

def train(params, X, y, orders, lr, batch_size):
    n=X.shape[0]
    breaks=list(range(0,n,batch_size))+[n]
    res=np.repeat(np.nan,orders.shape[0])
    for i in range(orders.shape[0]):
        for j in range(len(breaks)-1):
            samp=orders[i,breaks[j]:breaks[j+1]]
            bk=backward(params,X[samp,:],y[samp])
            params=sgd_step(params,bk[1],lr)
        res[i]=softmax_cross_entropy(forward(params,X)[0],y)[0]
    return(params,res)

def fit_digits(X, y, rng):
    n=X.shape[0]
    B=25 #epochs
    perms=np.array([rng.choice(n,size=n,replace=False) for b in range(B)])
    mod0=init_params(64,30,10,rng)
    mod=train(mod0,X,y,orders=perms,lr=1.1,batch_size=40)
    return(mod[0])
