import numpy

def sigmoid(a):
    return(1/(1+numpy.exp(-a)))

def sigmoid_backward(grad_z, z):
    s = sigmoid(z)
    return(grad_z*s*(1-s))

def linear(X, W, b):
    return(numpy.matmul(X,W)+b)

def linear_backward(grad_out, X, W):
    one = numpy.matmul(grad_out,W.T)
    two = numpy.matmul(X.T,grad_out)
    three = numpy.sum(grad_out,0)
    return(one,two,three)

def softmax(scores):
    stuff = scores.copy()
    for i in range(0,len(stuff)):
        stuff[i] = stuff[i]-stuff[i].max()
        stuff[i] = numpy.exp(stuff[i])
        stuff[i] = stuff[i]/stuff[i].sum()
    return(stuff)

def softmax_cross_entropy(scores, y):
    stuff = softmax(scores)
    count = 0
    tot = 0
    for ans in y:
        if stuff[count][ans] > 1e-200:
            tot = tot-numpy.log(stuff[count][ans])
        else:
            tot = tot+scores[count].max()-scores[count][ans]-numpy.log(stuff[count].max())
        stuff[count][ans] = stuff[count][ans]-1
        count = count+1
    return(tot/count,stuff/count)

def init_params(n_in, n_hidden, n_out, rng):
    thing = {}
    num = numpy.sqrt(6/(n_in+n_hidden))
    thing["W1"] = rng.uniform(-num,num,[n_in,n_hidden])
    num = numpy.sqrt(6/(n_out+n_hidden))
    thing["W2"] = rng.uniform(-num,num,[n_hidden,n_out])
    thing["b1"] = numpy.zeros(n_hidden)
    thing["b2"] = numpy.zeros(n_out)
    return(thing)

def forward(params, X):
    mid = sigmoid(numpy.matmul(X,params["W1"])+params["b1"])
    end = numpy.matmul(mid,params["W2"])+params["b2"]
    return(end,mid)

def predict(params, X):
    end,mid = forward(params,X)
    return(numpy.argmax(end,1))

def backward(params, X, y):
    end,mid = forward(params,X)
    loss,back = softmax_cross_entropy(end,y)
    a,b,c = linear_backward(back,mid,params["W2"])
    d,e,f = linear_backward(sigmoid_backward(a,mid),X,params["W1"])
    return(loss,{"W1":e,"W2":b,"b1":f,"b2":c})

def sgd_step(params, grads, lr):
    for thing in grads:
        params[thing] = params[thing]-(grads[thing]*lr)
    return(params)

def train(params, X, y, orders, lr, batch_size):
    mylist = []
    for line in orders:
        left = 0
        right = batch_size
        while True:
            piece = line[left:right]
            if len(piece) == 0:
                break
            loss,grads = backward(params,X[piece],y[piece])
            params = sgd_step(params,grads,lr)
            left = right
            right = right+batch_size
        loss,grads = backward(params,X,y)
        mylist.append(loss)
    return(params,mylist)

def fit_digits(X, y, rng):
    # tried lots of numbers, these were best
    big = []
    for i in range(0,70):
        big.append(rng.permutation(len(X)))
    done = train(init_params(64,75,10,rng),X,y,big,0.35,15)
    return(done[0])
